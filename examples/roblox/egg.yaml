# An egg costs 100 coins. Luck multiplies the rare pets' odds, and the 50th egg since a dragon is one.
inputs: {luck: 1}
variables: {coins: 1000}
tables:
  egg:
    mode: first
    set: {coins: coins - 100}
    entries:
      - {item: dragon, chance: "100% if misses >= 49 else 0.5% * luck"}
      - {table: pets}
  pets:
    entries:
      - {item: dog, weight: 50}
      - {item: cat, weight: 40}
      - {item: unicorn, weight: 10 * luck}
