package io.halite.table;

/** What a query can name in FROM. Tables and views share one namespace. */
public sealed interface Relation permits ExternalTable, View {
  TableName name();
}
