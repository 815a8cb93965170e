//! A bounded queue in front of a few threads, so that one kind of work cannot stall another.

use std::sync::Arc;

use axum::http::StatusCode;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use tokio::sync::{Semaphore, oneshot};

use super::problem::Problem;

/// Threads, and a number of places for the jobs that run on them or wait to.
pub struct Lane {
    threads: ThreadPool,
    places: Arc<Semaphore>,
}

impl Lane {
    pub fn new(threads: usize, places: usize) -> Result<Self, ThreadPoolBuildError> {
        // Without a handler, a job that panics would end the process and not just its request.
        let threads = ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build()?;
        Ok(Self { threads, places: Arc::new(Semaphore::new(places)) })
    }

    /// Runs a job in its turn, or refuses at once if every place is taken. Dropping the future, as
    /// the server does when a client leaves, cancels a job that has not begun.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let place = Arc::clone(&self.places).try_acquire_owned().map_err(|_| {
            Problem::new(StatusCode::TOO_MANY_REQUESTS, "the desk is busy; try again in a moment")
        })?;
        let (sender, outcome) = oneshot::channel();
        self.threads.spawn(move || {
            if !sender.is_closed() {
                let outcome = job();
                drop(place);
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
    fn a_panic_fails_only_its_own_job() {
        let lane = Lane::new(1, 2).unwrap();
        let failure = finish(lane.run::<()>(|| panic!("on purpose"))).unwrap_err();
        assert_eq!(failure.status, StatusCode::INTERNAL_SERVER_ERROR);
        assert_eq!(finish(lane.run(|| Ok(1))).unwrap(), 1);
    }
}
