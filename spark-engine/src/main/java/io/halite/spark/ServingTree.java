package io.halite.spark;

import static java.util.Objects.requireNonNull;

import io.halite.engine.exec.Execution;
import io.halite.engine.tablet.Servers;
import io.halite.engine.tablet.Tablet;
import io.halite.engine.tablet.TabletResult;
import io.halite.engine.tablet.TabletWork;
import io.halite.engine.tablet.Tree;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Tuple2;

/**
 * One scan on Spark. A stage waits for all its tasks, so the tablets are a job of their own, whose
 * tasks report as they end. In a deep tree their batches stay on the executors' disks, and a second
 * job merges just those of the tablets that counted.
 */
final class ServingTree implements Servers.Job {
  private final SparkCluster cluster;
  private final Execution execution;
  private final int wantedDepth;
  private final Node node;
  private List<Tablet> dispatched = List.of();
  private List<Integer> widths = List.of();

  /** Null unless the tree is deep. */
  private @Nullable JavaRDD<byte[]> keptLeaves;

  private @Nullable SparkJob<byte[][]> running;
  private boolean closed;

  ServingTree(SparkCluster cluster, TabletWork work, int depth, Execution execution) {
    this.cluster = cluster;
    this.execution = execution;
    wantedDepth = work.merges() ? depth : 1;
    node = new Node(cluster.context().broadcast(new Parcel<>(work)));
  }

  @Override
  public void dispatch(List<Tablet> tablets) {
    dispatched = tablets;
    widths = Tree.widths(tablets.size(), wantedDepth);
    List<byte[]> packed = tablets.stream().map(Parcel::pack).toList();
    JavaRDD<byte[]> leaves =
        cluster.context().parallelize(packed, packed.size()).flatMap(node::read);
    if (!widths.isEmpty()) {
      keptLeaves = leaves.persist(StorageLevel.DISK_ONLY());
    }
    start("scan tablets", leaves, widths.isEmpty() ? Integer.MAX_VALUE : 1);
  }

  private void start(String name, JavaRDD<byte[]> outputs, int most) {
    stop();
    running = new SparkJob<>(cluster, name, outputs, (output, task) -> first(output, most));
  }

  private static byte[][] first(Iterator<byte[]> output, int most) {
    List<byte[]> taken = new ArrayList<>();
    while (taken.size() < most && output.hasNext()) {
      taken.add(output.next());
    }
    return taken.toArray(byte[][]::new);
  }

  private List<byte[]> nextOutput() {
    return List.of(requireNonNull(running).next(execution).result());
  }

  @Override
  public TabletResult next() {
    List<byte[]> output = nextOutput();
    return Parcel.unpack(output.get(0), TabletResult.class)
        .withBatches(output.subList(1, output.size()));
  }

  @Override
  public int depth() {
    return widths.size() + 1;
  }

  @Override
  public Cursor<Batch> merge(List<Integer> tablets) {
    stop();
    if (keptLeaves == null) {
      return () -> null;
    }
    // Without a shuffle, so that Spark can give each node the leaves that lie on its executor.
    JavaRDD<byte[]> level =
        only(keptLeaves, new HashSet<>(tablets))
            .mapPartitions(Node::batches)
            .coalesce(widths.get(0))
            .mapPartitions(node::merge);
    for (int width : widths.subList(1, widths.size())) {
      level =
          level
              .mapToPair(batch -> new Tuple2<>(TaskContext.getPartitionId(), batch))
              .partitionBy(new HashPartitioner(width))
              .values()
              .mapPartitions(node::merge);
    }
    start("merge tablets", level, Integer.MAX_VALUE);
    return outputsOf(level.getNumPartitions());
  }

  private JavaRDD<byte[]> only(JavaRDD<byte[]> leaves, Set<Integer> tablets) {
    BitSet places = new BitSet();
    for (int place = 0; place < dispatched.size(); place++) {
      places.set(place, tablets.contains(dispatched.get(place).number()));
    }
    return leaves.wrapRDD(
        PartitionPruningRDD.create(
            leaves.rdd(),
            (Function1<Object, Object> & Serializable) place -> places.get((Integer) place)));
  }

  private Cursor<Batch> outputsOf(int nodes) {
    return new Cursor<>() {
      private int left = nodes;
      private Cursor<Batch> batches = () -> null;

      @Override
      public @Nullable Batch next() {
        Batch batch = batches.next();
        for (; batch == null && left > 0; left--) {
          batches = TabletWork.unpack(nextOutput().iterator());
          batch = batches.next();
        }
        return batch;
      }
    };
  }

  private void stop() {
    if (running != null) {
      running.close();
      running = null;
    }
  }

  @Override
  public void close() {
    if (closed || cluster.context().sc().isStopped()) {
      return;
    }
    closed = true;
    stop();
    if (keptLeaves != null) {
      keptLeaves.unpersist(/* blocking= */ false);
    }
    // Not destroyed, since a task that has yet to hear of its end would fail noisily.
    node.shipped().unpersist(/* blocking= */ false);
  }
}
