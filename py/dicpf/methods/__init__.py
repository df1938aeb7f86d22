"""Every method that can be fitted and compared, in one table."""
