package io.halite.access;

import io.halite.model.ModelDefinition;
import io.halite.table.FileFormat;
import io.halite.table.TableName;

/** What a user must have to run a statement. ADMIN on the database meets every need. */
public sealed interface Need {
  Need NOTHING = new Nothing();
  Need ADMIN = new Granted(Right.ADMIN, Target.DATABASE);

  static Need onModel(Right right, String model) {
    return new Granted(right, Target.ofModel(model));
  }

  static Need onTable(Right right, TableName table) {
    return new Granted(right, Target.ofTable(table));
  }

  /** Any user may run it, because it finds only what that user may see. */
  record Nothing() implements Need {}

  /** A right on the target, or on what holds it. */
  record Granted(Right right, Target target) implements Need {}

  /** A right on the table of a Bloom index. */
  record OnIndex(Right right, String index) implements Need {}

  /** What it took to start the job. */
  record OnJob(long id) implements Need {}

  /** Every row and column of the model's tables. */
  record WholeModel(String model) implements Need {}

  /** ADMIN on all that the definition reads, and on any model that it replaces. */
  record NewModel(ModelDefinition definition) implements Need {}

  /** What it takes to replace the model, since an edit may read any column of its tables. */
  record EditedModel(String model) implements Need {}

  /** ADMIN on a target, and on each view and model that stands on the relation. */
  record WithDependents(Target target, TableName relation) implements Need {}

  /** To be that user, logged in with a password. */
  record OwnAccount(String user) implements Need {}

  /** ADMIN on the database, and a path under one of the session's roots. */
  record File(String path) implements Need {}

  /** The same for a table's file, folder or glob, with every file that it finds. */
  record Location(FileFormat format, String location) implements Need {}
}
