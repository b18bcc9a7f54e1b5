"""The library on disk: SQLite is the record, and ChromaDB an index of its vectors."""
