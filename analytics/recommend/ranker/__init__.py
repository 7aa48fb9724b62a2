"""The learned ranker behind `adaptive`: signals, a small network, its training and backtest."""
