package io.halite.pgcatalog;

import io.halite.table.TableName;
import io.halite.type.Column;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one connection may see. The catalog shows all of it, and filters nothing itself. */
public interface Viewpoint {
  /** Null for the program that opened the folder. */
  @Nullable String user();

  boolean isAdmin();

  String currentSchema();

  ZoneId zone();

  Map<String, String> settings();

  Client client();

  List<String> schemas();

  /** The tables and views. */
  List<TableName> relations();

  boolean isView(TableName name);

  List<Column> columns(TableName name);

  /** Null if it is no view, or its query is not for this user to read. */
  @Nullable String definition(TableName name);
}
