"""One reader for every printed layout, working from words and their places.

| Step | Module |
|---|---|
| Tell figures from words, and put them in rows | `tokens`, `rows` |
| Find the column headings, and the labels of totals | `columns`, `labels`, with the words in `vocabulary` |
| Find the rows that bill something, and how each amount was worked out | `table`, `arithmetic` |
| Choose the lines, charges and tax that add up to a printed total | `balancing`, `totals`, `taxes` |
| Give each line its description, code, pack and unit | `describing` |
| Find the number, the dates and the supplier | `header`, `dates`, `supplier` |

`reader.read` takes the steps in that order. No step knows any one supplier's layout.
"""
