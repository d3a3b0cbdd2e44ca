package io.halite.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example is a project of its own, so it is compiled here. */
class EmbeddingTest {
  private static final String SOURCE = "embedding/src/main/java/example/Dashboard.java";

  @Test
  void theExampleAnswersFromItsCubeAtEveryStart(@TempDir Path folder) throws Exception {
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", folder.toString(), SOURCE))
        .isZero();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Method report =
          loader.loadClass("example.Dashboard").getMethod("report", Path.class, Path.class);
      for (int start = 0; start < 2; start++) {
        assertThat(report.invoke(null, Path.of("shop"), folder.resolve("warehouse")))
            .isEqualTo(
                List.of(
                    "France: 372.40, from the index",
                    "Poland: 64.30, from the index",
                    "Portugal: 49.10, from the index"));
      }
    }
  }
}
