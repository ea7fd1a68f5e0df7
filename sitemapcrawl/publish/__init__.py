"""From a finished run's ledger to the files that a web server serves."""
