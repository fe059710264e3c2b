"""What students get: the pages, files and exercises, in a package or in a folder."""
