"""Turn files, marking sheets, downloads and decisions into facts."""
