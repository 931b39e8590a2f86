package dev.weir.service.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.etl.validate.Datasets;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WrittenDatasetsTest {
    /** The interface's defaults know no connection, no stored script and no bounds, so a method left to them would fail silently. */
    @Test
    void itOverridesEveryMethodOfDatasets() {
        assertThat(WrittenDatasets.class.getDeclaredMethods())
                .extracting(Method::getName)
                .containsAll(Stream.of(Datasets.class.getMethods())
                        .map(Method::getName)
                        .toList());
    }
}
