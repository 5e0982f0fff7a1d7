deck: words
cards:
  - {id: dog, q: Hund, a: dog}
  - {id: cat, q: Katze, a: cat}
