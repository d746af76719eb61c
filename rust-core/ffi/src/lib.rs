//! The C ABI: polled jobs that carry JSON. The doc comments here become `bindings/linesman.h`,
//! under the rules of ownership and threading in `cbindgen.toml`.

#![expect(unsafe_code, reason = "this crate is the one boundary with C")]
#![expect(clippy::missing_safety_doc, reason = "the header states the contract once, for all")]

#[cfg(panic = "abort")]
compile_error!("panics must unwind: an abort would take the host and its unsaved work down");

#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use linesman_engine::{Engine, Jobs, UnknownJob};
use linesman_schema::protocol::Request;
use linesman_schema::{Error, ErrorCode};
use once_cell::sync::Lazy;

/// Changes whenever a client built for the old library could misread the new one.
pub const LINESMAN_ABI_VERSION: u32 = 1;
/// The longest request that `linesman_start` reads: 16 MiB.
pub const LINESMAN_MAX_REQUEST_BYTES: u32 = 16_777_216;

/// Success. From `linesman_poll`: an event of a job that is still running.
pub const LINESMAN_OK: i32 = 0;
/// The job has nothing newer to say.
pub const LINESMAN_PENDING: i32 = 1;
/// The event is the job's last, `done` or `failed`.
pub const LINESMAN_FINISHED: i32 = 2;
/// A pointer was null.
pub const LINESMAN_NULL_ARGUMENT: i32 = -1;
/// The job was released, or never existed.
pub const LINESMAN_UNKNOWN_JOB: i32 = -2;
/// The bytes are not a request, or are too many.
pub const LINESMAN_BAD_REQUEST: i32 = -3;
/// The call met a fault in the library, which can still be used.
pub const LINESMAN_PANIC: i32 = -4;

/// Outlives the host's domain reloads, as the library does.
static JOBS: Lazy<Jobs> = Lazy::new(|| Jobs::new(Engine::resident(return_freed_memory)));

/// The `LINESMAN_ABI_VERSION` that the library was built with. Check it before any other call.
#[unsafe(no_mangle)]
pub extern "C" fn linesman_abi_version() -> u32 {
    LINESMAN_ABI_VERSION
}

/// Starts a job, writes its id to `job` and returns `LINESMAN_OK`.
///
/// With `LINESMAN_BAD_REQUEST` an id is written too: that of a finished job whose `failed` event
/// says why. Release it like any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn linesman_start(request: *const u8, length: usize, job: *mut u64) -> i32 {
    if request.is_null() || job.is_null() {
        return LINESMAN_NULL_ARGUMENT;
    }
    guarded(|jobs| {
        // SAFETY: the caller lends `length` bytes at `request` for this call.
        let (id, status) = match unsafe { read_request(request, length) } {
            Ok(request) => (jobs.start(request), LINESMAN_OK),
            Err(why) => (jobs.refuse(Error::new(ErrorCode::BadRequest, why)), LINESMAN_BAD_REQUEST),
        };
        // SAFETY: `job` is not null, so it is valid.
        unsafe { job.write(id) };
        Ok(status)
    })
}

/// Gives the job's newest event if its sequence is above `seen`. Start with 0, then pass the last
/// sequence that you were given.
///
/// The outputs are written with `LINESMAN_OK` and `LINESMAN_FINISHED`. Polling consumes nothing:
/// the last event is given whatever `seen` is, until the job is released.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn linesman_poll(
    job: u64,
    seen: u64,
    event: *mut *mut u8,
    length: *mut usize,
    sequence: *mut u64,
) -> i32 {
    if event.is_null() || length.is_null() || sequence.is_null() {
        return LINESMAN_NULL_ARGUMENT;
    }
    guarded(|jobs| {
        let Some(update) = jobs.poll(job, seen)? else { return Ok(LINESMAN_PENDING) };
        let copy = Box::<[u8]>::from(update.json.as_bytes());
        // SAFETY: none of the three is null, so all are valid.
        unsafe {
            length.write(copy.len());
            event.write(Box::into_raw(copy).cast());
            sequence.write(update.sequence);
        }
        Ok(if update.is_last { LINESMAN_FINISHED } else { LINESMAN_OK })
    })
}

/// Asks a job to stop. Its last event is then `failed` with the code `cancelled`, unless the work
/// was finished first.
#[unsafe(no_mangle)]
pub extern "C" fn linesman_cancel(job: u64) -> i32 {
    guarded(|jobs| jobs.cancel(job).map(|()| LINESMAN_OK))
}

/// Forgets a job, and cancels it if it has not finished. Its id becomes unknown.
#[unsafe(no_mangle)]
pub extern "C" fn linesman_release(job: u64) -> i32 {
    guarded(|jobs| jobs.release(job).map(|()| LINESMAN_OK))
}

/// Frees an event, given with the length that came with it. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn linesman_free(buffer: *mut u8, length: usize) {
    if !buffer.is_null() {
        // SAFETY: the pair is a box that `linesman_poll` gave away.
        drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(buffer, length)) });
    }
}

/// glibc keeps about half of what a review frees, unless it is asked for it.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> i32;
        }
        malloc_trim(0);
    }
}

/// The only way to the jobs, so that no export can let a panic out, which would abort the host.
fn guarded(call: impl FnOnce(&Jobs) -> Result<i32, UnknownJob>) -> i32 {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        #[cfg(test)]
        tests::panic_if_asked();
        call(&JOBS)
    }));
    outcome.map_or(LINESMAN_PANIC, |status| status.unwrap_or(LINESMAN_UNKNOWN_JOB))
}

/// `bytes` must point to `length` readable bytes, unless `length` is past the limit.
unsafe fn read_request(bytes: *const u8, length: usize) -> Result<Request, String> {
    if length > LINESMAN_MAX_REQUEST_BYTES as usize {
        return Err(format!(
            "The request has {length} bytes, and the limit is {LINESMAN_MAX_REQUEST_BYTES}."
        ));
    }
    // SAFETY: the caller's promise.
    let bytes = unsafe { slice::from_raw_parts(bytes, length) };
    let text = str::from_utf8(bytes).map_err(|why| format!("The request is not UTF-8: {why}."))?;
    serde_json::from_str(text).map_err(|why| format!("The request cannot be read: {why}."))
}
