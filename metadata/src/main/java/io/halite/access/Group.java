package io.halite.access;

import io.halite.table.Names;
import java.util.List;

/** Users who share grants and row filters, by their folded names. */
public record Group(String name, List<String> members) {
  public Group {
    members = members.stream().map(Names::fold).distinct().sorted().toList();
  }
}
