"""What the tests share: the real gateway, its orgs, and a proxy for faults in the network."""
