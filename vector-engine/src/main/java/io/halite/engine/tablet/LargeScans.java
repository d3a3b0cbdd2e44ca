package io.halite.engine.tablet;

import static java.util.Objects.requireNonNull;

import io.halite.engine.exec.Execution;
import io.halite.engine.pipeline.BuiltJoin;
import io.halite.engine.pipeline.Detour;
import io.halite.engine.pipeline.Pipeline;
import io.halite.engine.pipeline.Pipelines;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.pipeline.Profile;
import io.halite.engine.pipeline.PushedKeys;
import io.halite.engine.pipeline.ScanReader;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.TabletSource.DivisibleFile;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.table.TableName;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan whose large scans go to a cluster, or may stop short. Each spine's joins are
 * built here as usual, and their keys prune its scan. Only then is its size known, and with it
 * whether it is cut into tablets or read as any other.
 */
public final class LargeScans {
  /** So that a slow tablet leaves the other servers something to do. */
  private static final int TABLETS_PER_SLOT = 4;

  private static final long MOST_TABLET_ROWS = 1 << 24;

  /** Of a tablet whose rows may all come back. */
  private static final long MOST_UNREDUCED_ROWS = 1 << 20;

  private final Plan plan;
  private final Spines spines;
  private final ScanPolicy policy;
  private final ScanReport report = new ScanReport();

  /** {@code lookups} are the tables that are joined to an index. */
  public LargeScans(Plan plan, Set<TableName> lookups, ScanPolicy policy) {
    this.plan = plan;
    this.policy = policy;
    spines = new Spines(plan, lookups);
  }

  /** Complete once {@link #open} or {@link #foresee} has returned. */
  public ScanReport report() {
    return report;
  }

  /** As {@link PlanRunner#open}. */
  public Cursor<Batch> open(Execution execution, @Nullable Profile profile) {
    Run run = new Run(profile);
    try {
      return run.closing(PlanRunner.open(plan, execution, profile, null, run));
    } catch (RuntimeException | Error failure) {
      run.close();
      throw failure;
    }
  }

  /** Reports where each scan would run, were no join's keys to prune it. It reads no row. */
  public void foresee(Execution execution) {
    ScanPolicy.Cluster cluster = policy.cluster();
    for (Spine spine : spines.all()) {
      if (cluster != null) {
        List<DivisibleFile> files = ScanReader.divide(spine.scan(), List.of(), execution);
        report.placed(spine, cluster.objection(spine, files, 0));
      }
      report.mayStopAt(spine, percentOf(spine));
    }
  }

  private double percentOf(Spine spine) {
    return policy.minScannedPercent() < Quorum.WHOLE && spines.mayBePartial(spine)
        ? policy.minScannedPercent()
        : Quorum.WHOLE;
  }

  private record Lookup(List<Batch> rows, long bytes) {}

  private final class Run implements Detour {
    private final @Nullable Profile profile;

    /** By their scans, the spines whose tops have been started. */
    private final IdentityHashMap<Plan, Spine> begun = new IdentityHashMap<>();

    private final IdentityHashMap<Plan, BuiltJoin> joins = new IdentityHashMap<>();
    private final IdentityHashMap<Plan, Lookup> lookups = new IdentityHashMap<>();

    /** By their scans, what the servers give for the spines that they read. */
    private final IdentityHashMap<Plan, Cursor<Batch>> served = new IdentityHashMap<>();

    /** Stand-ins for pipelines that have been started already. */
    private final IdentityHashMap<Plan, Pipeline> started = new IdentityHashMap<>();

    private final List<Waves> streams = new ArrayList<>();
    private @Nullable Servers remote;

    Run(@Nullable Profile profile) {
      this.profile = profile;
    }

    void close() {
      try (Servers unused = remote) {
        remote = null;
        streams.forEach(Waves::close);
      }
    }

    Cursor<Batch> closing(Cursor<Batch> rows) {
      return new Cursor<>() {
        @Override
        public @Nullable Batch next() {
          return rows.next();
        }

        @Override
        public void close() {
          try {
            rows.close();
          } finally {
            Run.this.close();
          }
        }
      };
    }

    @Override
    public void built(Plan.Join join, BuiltJoin table, List<Batch> rows, long bytes) {
      if (begun.values().stream().anyMatch(spine -> has(spine, join))) {
        joins.put(join, table);
        lookups.put(join, new Lookup(policy.cluster() == null ? List.of() : rows, bytes));
      }
    }

    @SuppressWarnings("ReferenceEquality") // Two joins may be equal plans.
    private static boolean has(Spine spine, Plan step) {
      return spine.steps().stream().anyMatch(own -> own == step);
    }

    @Override
    public @Nullable Pipeline start(Plan operator, List<PushedKeys> pushed, Pipelines pipelines) {
      if (started.containsKey(operator)) {
        return started.remove(operator);
      }
      Spine reached = begun.get(operator);
      if (reached != null) {
        return serve(reached, pushed, pipelines) ? Pipeline.EMPTY : null;
      }
      List<Spine> under = spines.under(operator);
      if (under.stream()
          .allMatch(spine -> policy.cluster() == null && percentOf(spine) == Quorum.WHOLE)) {
        return null;
      }
      under.forEach(spine -> begun.put(spine.scan(), spine));
      try {
        return under.get(0).isReduced()
            ? reduce((Plan.Unary) operator, under, pushed, pipelines)
            : stream(under.get(0), pushed, pipelines);
      } finally {
        for (Spine spine : under) {
          begun.remove(spine.scan());
          spine.joins().forEach(joins::remove);
          spine.joins().forEach(lookups::remove);
        }
      }
    }

    private Pipeline stream(Spine spine, List<PushedKeys> pushed, Pipelines pipelines) {
      Pipeline local =
          spine.steps().isEmpty() && serve(spine, pushed, pipelines)
              ? Pipeline.EMPTY
              : pipelines.operator(spine.top(), pushed);
      Cursor<Batch> rows = served.remove(spine.scan());
      return rows == null ? local : Pipeline.of(rows);
    }

    private Pipeline reduce(
        Plan.Unary top, List<Spine> under, List<PushedKeys> pushed, Pipelines pipelines) {
      List<PushedKeys> below =
          top instanceof Plan.Aggregate groups
              ? Pipelines.belowAggregate(groups, pushed)
              : List.of();
      return pipelines.holding(
          pipelines.run(
              top.input(),
              below,
              rest -> pipelines.materialize(root(top, under, rest, pipelines), List.of())));
    }

    /** {@code rest} has the rows of all that the servers do not read. */
    private Plan root(Plan.Unary top, List<Spine> under, Pipeline rest, Pipelines pipelines) {
      List<Pipeline> parts = new ArrayList<>();
      for (Spine spine : under) {
        Cursor<Batch> results = served.remove(spine.scan());
        if (results != null) {
          parts.add(Pipeline.of(results));
        }
      }
      if (parts.isEmpty()) {
        return top.withInput(standIn(top.input(), rest));
      }
      Plan leaf = Reductions.leaf(top, standIn(top.input(), rest));
      parts.add(pipelines.operator(leaf, List.of()));
      // On this thread: a helper that waited for a tablet would hold a thread that it needs.
      return Reductions.root(
          top, standIn(leaf, Pipeline.of(Pipeline.concat(parts).sequential(() -> {}))));
    }

    private Plan standIn(Plan like, Pipeline rows) {
      Plan scan = new MemorySource(like.types(), List.of()).scan();
      started.put(scan, rows);
      return scan;
    }

    /** Gives the spine to servers, or returns false and leaves the counters as they were. */
    private boolean serve(Spine spine, List<PushedKeys> pushed, Pipelines pipelines) {
      if (!spine.joins().stream().allMatch(joins::containsKey)) {
        report.placed(spine, "a join's build side does not fit in memory");
        return false;
      }
      Execution execution = pipelines.execution();
      long[] before = execution.counts();
      List<DivisibleFile> files =
          ScanReader.divide(spine.scan(), Pipelines.atSource(spine.scan(), pushed), execution);
      Servers servers = serversFor(spine, files);
      TabletScan scan = cut(spine, files, servers, execution);
      Cursor<Batch> rows = spine.isReduced() ? partialResults(scan) : waves(scan);
      if (rows == null) {
        execution.restoreCounts(before);
        return false;
      }
      served.put(spine.scan(), rows);
      return true;
    }

    private Servers serversFor(Spine spine, List<DivisibleFile> files) {
      ScanPolicy.Cluster cluster = policy.cluster();
      if (cluster == null) {
        return LocalServers.INSTANCE;
      }
      long bytes = spine.joins().stream().mapToLong(join -> lookup(join).bytes).sum();
      String objection = cluster.objection(spine, files, bytes);
      report.placed(spine, objection);
      if (objection != null) {
        return LocalServers.INSTANCE;
      }
      if (remote == null) {
        remote = cluster.servers().get();
      }
      return remote;
    }

    private Lookup lookup(Plan.Join join) {
      return requireNonNull(lookups.get(join));
    }

    private TabletScan cut(
        Spine spine, List<DivisibleFile> files, Servers servers, Execution execution) {
      int wanted =
          Math.max(
              TABLETS_PER_SLOT * servers.slots(execution), Quorum.tabletsWanted(percentOf(spine)));
      long mostRows = spine.isReduced() ? MOST_TABLET_ROWS : MOST_UNREDUCED_ROWS;
      List<Tablet> tablets = Tablet.cut(files, Math.min(mostRows, Tablet.rows(files) / wanted));
      Plan leaf = spine.leaf(join -> lookup(join).rows);
      TabletWork work = new TabletWork(spine, leaf, joins, execution.batchSize());
      return new TabletScan(spine, tablets, servers, work, execution, profile);
    }

    private @Nullable Cursor<Batch> partialResults(TabletScan scan) {
      Quorum quorum = new Quorum(scan.tablets(), percentOf(scan.spine()));
      if (scan.servers() instanceof LocalServers && !quorum.sparesAny()) {
        return null;
      }
      return new PartialResults(
          scan, quorum, depth -> report.merged(scan.spine(), quorum, scan.tablets().size(), depth));
    }

    private @Nullable Cursor<Batch> waves(TabletScan scan) {
      if (scan.servers() instanceof LocalServers) {
        return null;
      }
      Waves waves = new Waves(scan);
      // Nobody opens, and so nobody closes, a pipeline whose consumer has failed or needs no row.
      streams.add(waves);
      if (waves.beginsSelectively()) {
        report.streamed(scan.spine(), scan.tablets().size());
        return waves;
      }
      waves.close();
      report.placed(scan.spine(), "much of its first tablets passed the filters");
      return null;
    }
  }
}
