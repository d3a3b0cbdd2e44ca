package io.halite.model;

/** One clause of ALTER MODEL. */
public sealed interface ModelEdit {
  record AddIndex(ModelDefinition.Index index) implements ModelEdit {}

  record DropLayout(long id) implements ModelEdit {}

  record AddMeasure(String name, String sql) implements ModelEdit {}

  record DropMeasure(String name) implements ModelEdit {}
}
