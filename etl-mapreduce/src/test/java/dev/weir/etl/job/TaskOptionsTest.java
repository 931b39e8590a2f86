package dev.weir.etl.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;

class TaskOptionsTest {
    private final Configuration configuration = new Configuration(false);

    @Test
    void theClustersOptionsComeLastAndAChosenCollectorIsTheOnlyOne() throws IOException {
        configuration.set(MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS, "-XX:MaxInlineLevel=15");
        configuration.set(MRJobConfig.REDUCE_JAVA_OPTS, "-Xmx2g -XX:+UseG1GC");
        TaskOptions.addTo(configuration);

        assertThat(configuration.get(MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS))
                .contains("-XX:MaxInlineLevel=9")
                .endsWith("-XX:+UseSerialGC -XX:MaxInlineLevel=15");
        assertThat(configuration.get(MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS))
                .doesNotContain("GC", "#")
                .endsWith(MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS);
    }

    @Test
    void theyCanBeTurnedOff() throws IOException {
        configuration.setBoolean("weir.task.tune-jvm", false);
        TaskOptions.addTo(configuration);

        assertThat(configuration.get(MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS)).isNull();
    }
}
