"""A random user, network and colleague against the real gateway, and a ledger to audit them."""
