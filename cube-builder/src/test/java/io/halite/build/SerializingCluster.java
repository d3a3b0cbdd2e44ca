package io.halite.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import io.halite.cluster.Cluster;
import io.halite.cluster.ClusterSettings;
import io.halite.cluster.Staging;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.tablet.Servers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * Runs tasks on the calling thread, but only from their serialized form, and the first of each job
 * twice, as speculation may. It fails if anything sent to a task names a path that is secret.
 */
final class SerializingCluster implements Cluster {
  final List<String> jobs = new CopyOnWriteArrayList<>();
  private final Path staging;
  private final String secret;
  private final MemoryPool pool;
  private final AtomicLong spilled = new AtomicLong();
  private ClusterSettings settings = ClusterSettings.NONE;
  private Consumer<String> afterJob = name -> {};

  private record Folder(String path) implements Staging {
    @Override
    public OutputStream create(String name) throws IOException {
      return Files.newOutputStream(Path.of(path, name), StandardOpenOption.CREATE_NEW);
    }

    @Override
    public InputStream open(String name, long position) throws IOException {
      InputStream input = Files.newInputStream(Path.of(path, name));
      input.skipNBytes(position);
      return input;
    }

    @Override
    public void delete() throws IOException {
      MoreFiles.deleteRecursively(Path.of(path));
    }
  }

  SerializingCluster(Path staging, Path secret, long memory) {
    this.staging = staging;
    this.secret = secret.toString();
    pool = new MemoryPool(memory, null);
  }

  void set(String key, long value) {
    settings = settings.with(key, Long.toString(value));
  }

  long spilledBytes() {
    return spilled.get();
  }

  void afterJob(Consumer<String> listener) {
    afterJob = listener;
  }

  @Override
  public Resources resources(Execution execution) {
    return new Resources(2, pool.limit());
  }

  @Override
  public <I extends Serializable, R extends Serializable> List<R> run(
      String name, Task<I, R> task, List<I> inputs, ObjIntConsumer<R> done, Execution execution) {
    jobs.add(name);
    List<R> results = new ArrayList<>();
    for (I input : inputs) {
      execution.checkCancelled();
      if (results.isEmpty()) {
        attempt(task, input);
      }
      results.add(attempt(task, input));
      done.accept(results.get(results.size() - 1), results.size() - 1);
    }
    afterJob.accept(name);
    return results;
  }

  private <I, R> R attempt(Task<I, R> task, I input) {
    Execution own = new Execution(Runnable::run, 1, 500, pool);
    R result = sent(own.scoped(scope -> sent(task).run(sent(input), scope)));
    spilled.addAndGet(own.counted(Execution.Counter.BYTES_SPILLED));
    return result;
  }

  @SuppressWarnings("unchecked")
  private <T> T sent(T value) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
        output.writeObject(value);
      }
      assertThat(bytes.toString(ISO_8859_1).contains(secret)).as("%s is sent", secret).isFalse();
      return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public Staging newStaging(String name) {
    try {
      return new Folder(Files.createDirectories(staging.resolve(name)).toString());
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public Servers servers(int treeDepth) {
    throw new UnsupportedOperationException("Only builds use it");
  }

  @Override
  public ClusterSettings settings() {
    return settings;
  }

  @Override
  public void close() {}
}
