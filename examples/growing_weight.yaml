tables:
  by formula:
    entries: {rag: 100, bone: 100, stone: 100, stick: 100, amulet: 1.05 ** (misses + 1)}
  by hooks:
    entries: {rag: 100, bone: 100, stone: 100, stick: 100, amulet: 1}
