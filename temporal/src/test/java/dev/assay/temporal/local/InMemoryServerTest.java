package dev.assay.temporal.local;

class InMemoryServerTest extends ServerContract {
    @Override
    Launch launch() {
        return InMemoryServer.launch(port);
    }
}
