"""What verilit keeps on disk."""
