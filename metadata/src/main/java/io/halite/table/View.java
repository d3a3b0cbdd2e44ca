package io.halite.table;

/** A named query, kept as the text that the user wrote. */
public record View(TableName name, String sql) implements Relation {}
