package dev.assay.temporal.local;

class InMemoryServerTest extends ServerContract {
    @Override
    ProgramCommand launch() {
        return InMemoryServer.launch(port);
    }
}
