package io.halite.storage.text;

/** The records in one piece of a file, which it puts into the {@link Cells} that it was given. */
public interface Records extends AutoCloseable {
  /** Adds rows until the cells are full or the piece ends. */
  void fill();

  /** The file and line of a place that it gave to {@link Cells#endRow}. */
  String describe(long place);

  @Override
  void close();
}
