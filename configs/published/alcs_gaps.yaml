x: {cause: x, cells: {}}
