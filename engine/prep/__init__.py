"""How much of each stocked prep to make, and when.

| Module | Job |
|---|---|
| `days` | When a prep can be started, and when its ingredients can be there |
| `worth` | What a unit costs to throw away, and to lack |
| `batch_size` | One morning's decision, on sampled demand |
| `schedule` | Those decisions day after day, for preps within preps. The purchasing plan buys for it |
| `listing` | The schedule's first day, as the cook's list |
"""
