"""Turns published weights into an ONNX graph. Imported only while a model is being installed."""
