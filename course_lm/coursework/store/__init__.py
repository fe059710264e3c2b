"""What is kept between runs: the key, the ledger of facts, and the folders that hold them."""
