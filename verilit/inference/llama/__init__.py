"""Language models in GGUF files, run by llama.cpp. Only this package imports the extra `llm`."""
