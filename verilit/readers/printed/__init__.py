"""References and citation markers as they stand on a page, with no structure behind them."""
