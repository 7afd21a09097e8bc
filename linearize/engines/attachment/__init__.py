"""Nearly full trees for the tree engine: what they lack is proposed without an order, and judged with one."""
