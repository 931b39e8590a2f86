package dev.weir.service.history;

public enum RunStatus {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED,
    KILLED;

    public boolean hasEnded() {
        return this != PENDING && this != RUNNING;
    }
}
