package io.halite.build;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.halite.catalog.Workspace;
import io.halite.cluster.Cluster;
import io.halite.cluster.ClusterSettings;
import io.halite.cluster.Staging;
import io.halite.engine.exec.Execution;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.SegmentRange;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** The driver's side of one build on a cluster: it hands out tasks, and moves files to and fro. */
final class Crew implements AutoCloseable {
  /** A task holds its input, a table or a sort of it, and its output. */
  private static final int COPIES_IN_TASK = 4;

  /** A longer task saves nothing, and costs more to run again. */
  private static final long MOST_TASK_BYTES = 512L << 20;

  private static final int LEAST_JOBS = 16;
  private static final int MOST_JOBS = 256;

  /** A task of a build. It must capture nothing of the driver's. */
  interface Step<I, R> extends Serializable {
    R run(I input, TaskSite site);
  }

  private record Given<I>(I input) implements Serializable {}

  private record Done<R>(R result, long stagedBytes) implements Serializable {}

  private final ResolvedModel model;
  private final Cluster cluster;
  private final Workspace workspace;
  private final Staging staging;
  private final Cluster.Resources resources;
  private final ExecutorService waiters;
  private final Execution execution;
  private final AtomicLong stagedBytes = new AtomicLong();
  private final AtomicInteger nextFile = new AtomicInteger();

  /** Another try at the same {@code job} removes whatever a crash of this one leaves in staging. */
  Crew(ResolvedModel model, Cluster cluster, String job, Workspace workspace, Execution statement) {
    this.model = model;
    this.cluster = cluster;
    this.workspace = workspace;
    staging = cluster.newStaging(job);
    try {
      resources = cluster.resources(statement);
    } catch (RuntimeException e) {
      deleteStaging();
      throw e;
    }
    int jobs = Ints.constrainToRange(2 * resources.slots(), LEAST_JOBS, MOST_JOBS);
    waiters =
        Executors.newFixedThreadPool(
            jobs,
            new ThreadFactoryBuilder().setNameFormat("halite-cluster-%d").setDaemon(true).build());
    execution = statement.withWorkers(waiters, jobs);
  }

  ResolvedModel model() {
    return model;
  }

  /** It has a thread for each job that the cluster should have at once. */
  Execution execution() {
    return execution;
  }

  int slots() {
    return resources.slots();
  }

  ClusterSettings settings() {
    return cluster.settings();
  }

  /** How much heap the rows that one task is given should take. */
  long taskBytes() {
    long fitting = Math.min(MOST_TASK_BYTES, resources.taskMemory() / COPIES_IN_TASK);
    return settings().count(ClusterSettings.TASK_BYTES, Math.max(1, fitting));
  }

  /** By the driver, and by the attempts that counted. */
  long stagedBytes() {
    return stagedBytes.get();
  }

  <I, R> List<R> run(String name, Step<I, R> step, List<I> inputs) {
    return run(name, step, inputs, position -> {});
  }

  /** Inputs and results are serializable. {@code done} hears the position of each as it ends. */
  <I, R> List<R> run(String name, Step<I, R> step, List<I> inputs, IntConsumer done) {
    List<Done<R>> results =
        cluster.run(
            model.name() + ": " + name,
            task(model, staging, step),
            Lists.map(inputs, Given::new),
            (result, position) -> {
              stagedBytes.addAndGet(result.stagedBytes);
              done.accept(position);
            },
            execution);
    return Lists.map(results, Done::result);
  }

  private static <I, R> Cluster.Task<Given<I>, Done<R>> task(
      ResolvedModel model, Staging staging, Step<I, R> step) {
    return (given, execution) -> {
      try (TaskSite site = new TaskSite(model, staging, execution)) {
        R result = step.run(given.input, site);
        return new Done<>(result, site.spool().bytes());
      }
    };
  }

  /** Stages what tasks need of the database, whose path they never learn. */
  <T> T send(Function<Spool, T> sender) {
    try (Spool spool = new Spool(staging)) {
      T sent = sender.apply(spool);
      stagedBytes.addAndGet(spool.bytes());
      return sent;
    }
  }

  List<StagedFile> send(List<DataFile> files) {
    return send(
        spool ->
            Lists.map(
                files,
                file -> {
                  execution.checkCancelled();
                  return spool.add(file, workspace.resolve(file.path()));
                }));
  }

  /** Moves a winning attempt's file into a segment's folder. */
  DataFile receive(StagedFile staged, SegmentRange segment) {
    return receive(staged, name -> workspace.newFile(segment, name));
  }

  DataFile receiveDictionary(StagedFile staged) {
    return receive(staged, workspace::newDictionaryFile);
  }

  private DataFile receive(StagedFile staged, UnaryOperator<String> newFile) {
    execution.checkCancelled();
    // Each task numbers its own files from zero.
    String name = staged.file().path().replace(".", "-" + nextFile.getAndIncrement() + ".");
    String path = newFile.apply(name);
    staged.bytes().copyTo(workspace.resolve(path), staging);
    return staged.file().at(path);
  }

  /** Neighbours, in groups that weigh at most {@code most} unless one alone is heavier. */
  static <T> List<List<T>> pack(List<? extends T> items, ToLongFunction<T> weight, long most) {
    List<List<T>> groups = new ArrayList<>();
    long held = 0;
    for (T item : items) {
      long added = weight.applyAsLong(item);
      if (groups.isEmpty() || held + added > most) {
        groups.add(new ArrayList<>());
        held = 0;
      }
      groups.get(groups.size() - 1).add(item);
      held += added;
    }
    return groups;
  }

  private void deleteStaging() {
    try {
      staging.delete();
    } catch (IOException leftOver) {
      // It must neither fail a finished build nor hide the error of another.
    }
  }

  @Override
  public void close() {
    waiters.shutdown();
    deleteStaging();
  }
}
