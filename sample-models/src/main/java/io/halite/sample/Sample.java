package io.halite.sample;

import java.nio.file.Path;
import java.util.List;

/** A sample database: tables that can be generated offline, models over them, and queries. */
public interface Sample {
  /** A query under the name that its benchmark gives it. */
  record Query(String name, String sql) {}

  String name();

  /**
   * Writes a folder of Parquet files for each table. The same scale always gives the same rows.
   *
   * @param scale the benchmark's own scale factor, which may be a fraction
   */
  void generate(Path folder, double scale);

  /** The models' names. Each is defined by the resource {@code <name>.json} beside the class. */
  List<String> models();

  List<Query> queries();
}
