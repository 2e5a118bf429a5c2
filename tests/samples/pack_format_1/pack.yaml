kind: pack
id: sample
format: 1
sheets: [values.csv]
tables: {spells: spells.csv}
resources: {heat: {starts_full: false}}
editor: {note: editors_only}
