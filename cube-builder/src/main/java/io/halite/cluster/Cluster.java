package io.halite.cluster;

import io.halite.engine.exec.Execution;
import io.halite.engine.tablet.Servers;
import java.io.Serializable;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** One use of other machines. Any number of threads may run tasks through it until it is closed. */
public interface Cluster extends AutoCloseable {
  /**
   * Work that travels to another process. It may run more than once, even at the same time, and
   * only one attempt's result counts. Its execution has a task's share of threads and memory.
   */
  @FunctionalInterface
  interface Task<I, R> extends Serializable {
    R run(I input, Execution execution);
  }

  /**
   * What the workers have now.
   *
   * @param slots how many tasks can run at once
   * @param taskMemory the bytes that each of those may reserve before it spills
   */
  record Resources(int slots, long taskMemory) {}

  /** Waits for a first worker. */
  Resources resources(Execution execution);

  /**
   * Runs a task on each input, and returns the results in order. A task's error keeps its code.
   *
   * @param done hears on the calling thread of each result and its position, as they come
   */
  <I extends Serializable, R extends Serializable> List<R> run(
      String name, Task<I, R> task, List<I> inputs, ObjIntConsumer<R> done, Execution execution);

  /** The workers, as readers of tablets. Closing the result closes this. */
  Servers servers(int treeDepth);

  /** Makes an empty folder in the staging location, in place of any that has this name. */
  Staging newStaging(String name);

  ClusterSettings settings();

  @Override
  void close();
}
