package dev.weir.service.environment;

import dev.weir.preview.run.PreviewManager;
import dev.weir.service.store.Tables;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The one preview manager of a process. It is made when it is first needed, since it opens tables and starts threads. */
public final class SharedPreviewManager implements Closeable {
    private final PipelineEnvironment environment;
    private @Nullable PreviewManager manager;

    public SharedPreviewManager(PipelineEnvironment environment) {
        this.environment = environment;
    }

    public synchronized PreviewManager get() throws IOException {
        if (manager == null) {
            manager = new PreviewManager(
                    environment.configuration(),
                    namespace -> environment.validator(namespace, Map.of(), true),
                    Tables.storeOf(environment.configuration(), environment.home()),
                    environment.home());
        }
        return manager;
    }

    @Override
    public synchronized void close() throws IOException {
        IOUtils.close(manager);
    }
}
