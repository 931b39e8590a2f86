package dev.weir.connectors.file;

import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A base class for decorators of a source. Its methods delegate to the wrapped source. */
abstract class ForwardingSource implements Source {
    private static final long serialVersionUID = 1;

    final Source inner;

    ForwardingSource(Source inner) {
        this.inner = inner;
    }

    @Override
    public long bytes() {
        return inner.bytes();
    }

    @Override
    public boolean hasStoredTypes() {
        return inner.hasStoredTypes();
    }

    @Override
    public List<Path> files() {
        return inner.files();
    }

    @Override
    public boolean isSampled() {
        return inner.isSampled();
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        return inner.verify(findings);
    }

    @Override
    public Map<String, String> details() {
        return inner.details();
    }

    @Override
    public String describe(String file, long offset, Configuration configuration) throws IOException {
        return inner.describe(file, offset, configuration);
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        return inner.open(split, task, configuration);
    }
}
