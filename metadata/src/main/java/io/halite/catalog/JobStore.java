package io.halite.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.halite.error.ErrorCode;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of all processes. A job has a record, which only the holder of its claim writes, and a
 * ticket for as long as it is wanted. Removing the ticket cancels it, which works on a full disk.
 */
public final class JobStore {
  /** How many of the latest jobs are kept, besides any older ones that have not ended. */
  public static final int RETAINED = 500;

  private static final Pattern TICKET = Pattern.compile("([0-9]{1,17})");

  /** A job, and the right to run it and to write its record. */
  public record Owned(Job job, Claim claim) {}

  private final Folder folder;
  private final FolderLocks locks;

  JobStore(Folder folder, FolderLocks locks) {
    this.folder = folder;
    this.locks = locks;
  }

  /** Gives an order the next id, and puts it on the disk. */
  public Owned submit(Job.Order order, long now) {
    try (Claim unused = locks.awaitJobIds()) {
      Durable.createDirectories(folder.jobs());
      NavigableSet<Long> ids = ids();
      long id = ids.isEmpty() ? 1 : ids.last() + 1;
      Owned owned = enqueue(Job.submitted(id, order, now), locks.awaitJob(id));
      forget(Iterables.limit(ids, Math.max(0, ids.size() + 1 - RETAINED)));
      return owned;
    } catch (IOException e) {
      throw folder.failure("write to", e);
    }
  }

  /** Makes a job wanted. The claim is given up if that fails. */
  public Owned enqueue(Job job, Claim claim) {
    try {
      Durable.createDirectories(folder.tickets());
      Files.write(folder.ticket(job.id()), new byte[0]);
      Durable.syncDirectory(folder.tickets());
      write(job);
      return new Owned(job, claim);
    } catch (IOException e) {
      try (claim) {
        Files.deleteIfExists(folder.ticket(job.id()));
      } catch (IOException second) {
        e.addSuppressed(second);
      }
      throw folder.failure("write to", e);
    }
  }

  /** Replaces the record of a job whose claim the caller holds. */
  public void save(Job job) {
    try {
      write(job);
    } catch (IOException e) {
      throw folder.failure("write to", e);
    }
  }

  /** Removes a job's ticket, which tells whoever runs it to stop. */
  public void withdraw(long id) {
    try {
      Files.deleteIfExists(folder.ticket(id));
      Durable.syncDirectory(folder.tickets());
    } catch (IOException e) {
      throw folder.failure("write to", e);
    }
  }

  /** A ticket that cannot be looked at is taken to be there. */
  public boolean isWanted(long id) {
    return !Files.notExists(folder.ticket(id));
  }

  /** The ids that have a ticket. With none, this costs one look at an empty folder. */
  public NavigableSet<Long> wanted() {
    try {
      return Folder.numbers(folder.tickets(), TICKET);
    } catch (IOException e) {
      throw folder.failure("read", e);
    }
  }

  /** A record as it was last written. One that is damaged counts as absent. */
  public Optional<Job> read(long id) {
    try {
      return Optional.ofNullable(StoredJson.read(Files.readAllBytes(folder.job(id)), Job.class))
          .filter(job -> job.id() == id && job.order() != null && job.state() != null);
    } catch (NoSuchFileException | JsonProcessingException unusable) {
      return Optional.empty();
    } catch (IOException e) {
      throw folder.failure("read", e);
    }
  }

  /** A job as it really stands, which its record does not say if its process has gone. */
  public Optional<Job> find(long id) {
    Optional<Job> recorded = read(id);
    if (recorded.isEmpty() || recorded.get().state().hasEnded()) {
      return recorded;
    }
    try (Claim unowned = locks.tryObserveJob(id)) {
      return unowned == null ? recorded : read(id).map(this::abandoned);
    } catch (IOException e) {
      throw folder.failure("read", e);
    }
  }

  /** In order of id. */
  public List<Job> list() {
    List<Job> jobs = new ArrayList<>();
    try {
      ids().forEach(id -> find(id).ifPresent(jobs::add));
    } catch (IOException e) {
      throw folder.failure("read", e);
    }
    return jobs;
  }

  /** Null if a live process has the job, or is looking at it just now. */
  public @Nullable Claim tryClaim(long id) {
    return claim(() -> locks.tryJob(id));
  }

  /** The right to run a job on a model, so that two never do the same work. */
  public @Nullable Claim tryClaimModel(String modelId) {
    long hash = Hashing.sha256().hashUnencodedChars(modelId).asLong();
    return claim(() -> locks.tryModel(hash));
  }

  /** The right to read a kept table's source and add to its rows. */
  public @Nullable Claim tryClaimTable(TableName table) {
    return tryClaimModel(Names.fold(table.toSql()));
  }

  /** The right to run the refresh timers of all models. */
  public @Nullable Claim tryClaimTimers() {
    return claim(locks::tryTimers);
  }

  private interface Attempt {
    @Nullable Claim run() throws IOException;
  }

  private @Nullable Claim claim(Attempt attempt) {
    try {
      return attempt.run();
    } catch (IOException e) {
      throw folder.failure("lock", e);
    }
  }

  private Job abandoned(Job job) {
    if (job.state().hasEnded()) {
      return job;
    }
    return isWanted(job.id())
        ? job.queued(job.crashes())
        : job.ended(
            job.startedAt() == null ? job.createdAt() : job.startedAt(),
            ErrorCode.IO_ERROR.error("the job stopped, and its outcome could not be recorded"));
  }

  private void write(Job job) throws IOException {
    Durable.write(folder.job(job.id()), StoredJson.write(job));
    Durable.syncDirectory(folder.jobs());
  }

  private NavigableSet<Long> ids() throws IOException {
    return Folder.numbers(folder.jobs(), Folder.NUMBERED_JSON);
  }

  private void forget(Iterable<Long> ids) {
    for (long id : ids) {
      try (Claim claim = locks.tryJob(id)) {
        if (claim != null && !isWanted(id)) {
          Path record = folder.job(id);
          Files.deleteIfExists(Durable.temporary(record));
          Files.deleteIfExists(record);
        }
      } catch (IOException postponed) {
        // The next job tries again.
      }
    }
  }
}
