package io.halite.segment;

import io.halite.table.ExternalTable;
import io.halite.table.FileVersion;
import io.halite.table.TableName;
import io.halite.type.DataType;
import java.util.List;

/**
 * Bloom filters of one column of a table's files. They hold values as the table reads them, so they
 * stand only while it reads them the same way.
 *
 * @param column a column's name, and then those of any fields that lead to a leaf
 * @param fpp the rate of false positives that each filter is sized for
 * @param parts no source file is in two
 * @param advised the advisor made it, and may drop it
 */
public record BloomIndex(
    String name,
    TableName table,
    List<String> column,
    DataType type,
    double fpp,
    List<Part> parts,
    boolean advised) {
  public static final double DEFAULT_FPP = 0.001;

  /** At this rate a filter is as large as the column of 64-bit numbers that it stands for. */
  public static final double MIN_FPP = 0.000001;

  public static final double MAX_FPP = 0.5;

  /** A file of filters, and the source files whose filters are in it. */
  public record Part(DataFile file, List<IndexedFile> sources) {
    public Part {
      sources = List.copyOf(sources);
    }

    /** The rest of the file belonged to source files that have gone. */
    public long usedBytes() {
      return sources.stream()
          .flatMap(source -> source.filters().stream())
          .mapToLong(Filter::bytes)
          .sum();
    }
  }

  /**
   * One version of a source file.
   *
   * @param filters one for each row group of a Parquet file, and one for any other file. A file
   *     with none is never skipped
   */
  public record IndexedFile(FileVersion version, List<Filter> filters) {
    public IndexedFile {
      filters = List.copyOf(filters);
    }
  }

  /**
   * Where a filter lies in its part's file.
   *
   * @param nulls whether any of its rows is NULL
   */
  public record Filter(long offset, int bytes, boolean nulls) {}

  public BloomIndex {
    column = List.copyOf(column);
    parts = List.copyOf(parts);
  }

  public BloomIndex withParts(List<Part> built) {
    return new BloomIndex(name, table, column, type, fpp, built, advised);
  }

  /** As a query writes it, less any quotes. */
  public String columnText() {
    return String.join(".", column);
  }

  public List<DataFile> files() {
    return parts.stream().map(Part::file).toList();
  }

  /**
   * Whether filters that were made under one definition of a table hold under another. That takes
   * in every column, since a file in which any fails to convert must not be skipped.
   */
  public static boolean holdsAcross(ExternalTable before, ExternalTable after) {
    return before.withPinned(null).withRoots(null).equals(after.withPinned(null).withRoots(null));
  }
}
