package io.halite.build;

/** Hears how far a build has got. Calls come from any of its threads, one at a time. */
@FunctionalInterface
public interface BuildProgress {
  BuildProgress NONE = (stage, done, total) -> {};

  /** Lists the sources, checks the built files, and decides what to do. */
  String DETECT = "detect resources";

  /** Hashes the lookups' rows, for the digests that runs keep of them. */
  String LOOKUPS = "lookups";

  /** On a cluster, the dictionaries are extended before any rows are aggregated. */
  String NUMBERING = "global dictionary";

  String READING = "reading rows";
  String LAYERS = "layers";
  String MERGE = "merge";

  /** On a cluster, it has only an end, whose bytes are all that passed between processes. */
  String STAGING = "staging";

  String DICTIONARIES = "dictionaries";
  String COMMIT = "commit";

  /** Each stage counts from 0 to its own total. They come in the order above, if they have work. */
  void report(String stage, long done, long total);

  /**
   * A stage has ended. For {@link #DETECT} the bytes are those of the fact files to read; for
   * {@link #LOOKUPS} and {@link #READING} both are what was read, and for the others what was
   * written.
   */
  default void finished(String stage, long rows, long bytes) {}
}
