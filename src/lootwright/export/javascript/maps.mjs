const mapPage = (dungeon, player) => page_to_html(dungeon._inner(), null, player);
