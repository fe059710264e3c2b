"""Build the site from an edition, show it while it is edited, and publish it."""
