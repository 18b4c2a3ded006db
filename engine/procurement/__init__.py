"""The searches that choose what to buy, from whom, for which delivery."""
