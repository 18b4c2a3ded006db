"""The front of house and its rules: customer orders, refunds, staff, shifts, and who must approve what."""
