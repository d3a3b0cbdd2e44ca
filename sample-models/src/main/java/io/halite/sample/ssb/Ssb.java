package io.halite.sample.ssb;

import io.halite.sample.Sample;
import io.halite.sample.TableFile;
import java.nio.file.Path;
import java.util.List;

/**
 * The Star Schema Benchmark, with six million fact rows per unit of scale. The tables have the
 * specification's row counts and value domains, but not the bytes of its generator.
 */
public record Ssb(long seed) implements Sample {
  public Ssb() {
    this(1);
  }

  @Override
  public String name() {
    return seed == 1 ? "ssb" : "ssb-seed" + seed;
  }

  @Override
  public void generate(Path folder, double scale) {
    TableFile.writeAll(folder, new SsbGenerator(scale, seed).files());
  }

  @Override
  public List<String> models() {
    return List.of("ssb");
  }

  @Override
  public List<Query> queries() {
    return SsbQueries.standard().entrySet().stream()
        .map(query -> new Query(query.getKey(), query.getValue().sql()))
        .toList();
  }
}
