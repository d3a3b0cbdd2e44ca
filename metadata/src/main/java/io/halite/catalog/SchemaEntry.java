package io.halite.catalog;

import io.halite.table.HiveDatabase;
import org.jspecify.annotations.Nullable;

/** A schema as it was spelt, with the Hive database that it shows, if any. */
record SchemaEntry(String name, @Nullable HiveDatabase hive) {}
