//! A bounded queue in front of a few threads, so that one kind of work cannot stall another.

use std::sync::Arc;

use axum::http::StatusCode;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::problem::Problem;

/// Threads, and a number of places for the jobs that run on them or wait to.
pub struct Lane {
    threads: ThreadPool,
    places: Arc<Semaphore>,
    /// How many of those jobs the threads are handed at once.
    turns: Arc<Semaphore>,
}

/// The right to a lane's threads. It lasts until it is dropped and its job has ended.
pub struct Turn<'a> {
    threads: &'a ThreadPool,
    permits: Arc<[OwnedSemaphorePermit; 2]>,
}

impl Lane {
    /// Zero asks for a thread on each core.
    pub fn new(threads: usize, places: usize) -> Result<Self, ThreadPoolBuildError> {
        // Without a handler, a job that panics would end the process and not just its request.
        let threads = ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build()?;
        let [places, turns] = [places; 2].map(Semaphore::new).map(Arc::new);
        Ok(Self { threads, places, turns })
    }

    /// A lane for models, which spread over the pool that they are called on. It runs one job at a
    /// time, since a thread that waits inside one would otherwise take up the next.
    #[cfg(feature = "satire")]
    pub fn single_file(places: usize) -> Result<Self, ThreadPoolBuildError> {
        Ok(Self { turns: Arc::new(Semaphore::new(1)), ..Self::new(0, places)? })
    }

    /// Runs a job in its turn. Dropping the future, as the server does when a client leaves,
    /// cancels a job that has not begun.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        self.turn().await?.run(job).await
    }

    /// Waits for a turn, or refuses at once if every place is taken.
    pub async fn turn(&self) -> Result<Turn<'_>, Problem> {
        let place = Arc::clone(&self.places).try_acquire_owned().map_err(|_| {
            Problem::new(StatusCode::TOO_MANY_REQUESTS, "the desk is busy; try again in a moment")
        })?;
        let turn = Arc::clone(&self.turns).acquire_owned().await.map_err(Problem::internal)?;
        Ok(Turn { threads: &self.threads, permits: Arc::new([place, turn]) })
    }
}

impl Turn<'_> {
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let (permits, (sender, outcome)) = (Arc::clone(&self.permits), oneshot::channel());
        self.threads.spawn(move || {
            if !sender.is_closed() {
                let outcome = job();
                drop(permits);
                _ = sender.send(outcome);
            }
        });
        outcome.await.map_err(|_| Problem::internal("the work broke off"))?
    }
}

#[cfg(test)]
mod tests {
    use std::{
        pin::Pin,
        sync::mpsc,
        task::{Context, Waker},
    };

    use super::*;

    fn finish<T>(future: impl Future<Output = T>) -> T {
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
    }

    fn queued<F: Future>(future: F) -> Pin<Box<F>> {
        let mut future = Box::pin(future);
        assert!(future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        future
    }

    #[test]
    fn a_full_lane_refuses_and_an_abandoned_job_never_runs() {
        let lane = Lane::new(1, 3).unwrap();
        let ((release, held), (mark, marks)) = (mpsc::channel::<()>(), mpsc::channel());
        let first = queued(lane.run(move || Ok(held.recv())));
        let abandoned = queued(lane.run(move || Ok(mark.send(()))));
        let last = queued(lane.run(|| Ok("done")));
        let refusal = finish(lane.run(|| Ok(()))).unwrap_err();
        assert_eq!(refusal.status, StatusCode::TOO_MANY_REQUESTS);

        drop((abandoned, release));
        assert!(finish(first).is_ok());
        assert_eq!(finish(last).unwrap(), "done");
        assert!(marks.recv().is_err());
    }

    #[test]
    #[cfg(feature = "satire")]
    fn in_single_file_a_job_keeps_its_turn_after_its_client_has_gone() {
        let lane = Lane::single_file(2).unwrap();
        let ((begin, begun), (release, held)) = (mpsc::channel(), mpsc::channel::<()>());
        let abandoned = queued(lane.run(move || Ok((begin.send(()), held.recv()))));
        begun.recv().unwrap();
        drop(abandoned);
        drop(queued(lane.turn()));
        // The one that waited has given its place back.
        let next = queued(lane.turn());
        drop(release);
        assert!(finish(next).is_ok());
    }

    #[test]
    fn a_panic_fails_only_its_own_job() {
        let lane = Lane::new(1, 2).unwrap();
        let failure = finish(lane.run::<()>(|| panic!("on purpose"))).unwrap_err();
        assert_eq!(failure.status, StatusCode::INTERNAL_SERVER_ERROR);
        assert_eq!(finish(lane.run(|| Ok(1))).unwrap(), 1);
    }
}
